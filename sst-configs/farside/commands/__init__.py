"""Each module is a subcommand: a docstring, `add_arguments(parser)` and `main(options)`.

`options.guest_args` holds the words after `--`. Every command's start-up imports all of these
modules, so each imports anything slow inside its `main`.
"""
