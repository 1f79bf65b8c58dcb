"""Learning from clicks and judgments."""
