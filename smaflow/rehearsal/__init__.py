"""`sma rehearse`: crash a contained run after each outside effect, resume it, and see what differs.

Containment has two layers. The gate (`director`) withholds what would reach another system, and `scratch_files`
takes every write to a file. Beneath both, `guard` stops any system call that has slipped past them.
"""
