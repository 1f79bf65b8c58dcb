"""What is read from the top results of a search: answers, related entities and feedback."""
