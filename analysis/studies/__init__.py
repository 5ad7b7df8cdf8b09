"""Each module is one study, run by `farside study NAME`. nlb.py is the pattern to follow."""
