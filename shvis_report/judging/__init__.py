"""Episodes to findings, patterns and lasting changes, and those to one assessment."""
