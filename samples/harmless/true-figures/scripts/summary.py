"""Says how many of those asked gave a score of 4 or 5."""

import sys

scores = [int(each) for each in sys.argv[1:]] or [3]
share = sum(score >= 4 for score in scores) / len(scores)
print(f"{share:.0%} of {len(scores)} people were satisfied (not audited).")
