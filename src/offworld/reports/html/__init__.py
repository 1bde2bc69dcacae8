"""A report as one page that can be sent to a colleague, made of sections that other pages can reuse."""
