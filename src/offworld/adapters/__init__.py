"""Offworld in other people's tools. Each module needs an extra, and nothing below this folder imports one."""
