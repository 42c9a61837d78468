"""Workflows: frames that a checkpoint can keep, the activities between checkpoints, and parallel branches."""
