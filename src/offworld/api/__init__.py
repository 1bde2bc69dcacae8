"""The functions that `import offworld` offers. The server stands between the two halves: it reads, and is started."""
