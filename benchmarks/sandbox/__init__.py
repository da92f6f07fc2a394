"""What running skills finds, how far the runs get, and what they cost, beside a peer."""
