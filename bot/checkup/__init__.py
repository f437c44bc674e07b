"""What `onrecord doctor` and `onrecord init` check. Each check changes nothing, and names the fix for a failure."""
