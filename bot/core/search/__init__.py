"""Looking ahead, for the computer and the review. Imported on first use, to keep start-up quick."""
