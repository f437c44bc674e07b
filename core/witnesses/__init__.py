"""What is made of the answers of witnesses other than the record: the web, a panel of models, and the gate."""
