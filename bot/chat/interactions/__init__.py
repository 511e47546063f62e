"""One interaction's life: admission, deferring, the one answer, and the error boundary."""
