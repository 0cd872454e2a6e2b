"""What twinpage tells its user: errors, findings, and the wording that keeps them safe to print."""
