"""The one record of a channel: acts and platform events, filed by key and in order. It looks at no words."""
