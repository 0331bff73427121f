"""The command line, and the pipeline that every command runs."""
