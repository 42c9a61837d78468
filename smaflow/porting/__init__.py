"""Tools for moving runbooks to smaflow. `checking` is the way in to `sma check`."""
