"""The command line, and the wiring that joins the service to its workers."""
