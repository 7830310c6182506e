"""The subcommands of the command line, their options and their output."""
