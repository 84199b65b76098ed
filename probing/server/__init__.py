"""What a dashboard does for its visitors: jobs, uploads, and a fair share of its time."""
