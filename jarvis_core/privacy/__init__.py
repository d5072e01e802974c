"""What is private: the marks, what is remembered of them, the decision, and the gate that applies it."""
