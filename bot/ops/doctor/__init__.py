"""What `onrecord doctor` and `onrecord init` check. Each check names the fix for a failure."""
