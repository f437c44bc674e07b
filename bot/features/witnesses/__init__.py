"""Put questions to models: to read chat, to check claims on the web, and to sit on a panel."""
