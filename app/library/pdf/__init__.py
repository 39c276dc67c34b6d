"""Reading PDFs. Only the child process ever parses one."""
