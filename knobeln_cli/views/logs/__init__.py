"""What saved logs show: verdicts, evidence, lists and statistics."""
