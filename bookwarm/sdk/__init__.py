"""What `import bookwarm` offers. Until a library is opened in-process, it loads no table and no model."""
