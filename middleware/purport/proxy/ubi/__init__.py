"""Clicks and searches in the format of User Behavior Insights."""
