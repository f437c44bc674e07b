"""What a message does, as typed values: the only thing that readers hand to the record and to judging."""
