"""Reads judgments, click logs and User Behavior Insights records."""
