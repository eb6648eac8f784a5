"""The command line. One verb a file; each imports its work only when it runs."""
