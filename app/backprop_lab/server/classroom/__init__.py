"""Classes: what the teacher controls and sees, assignments, and each student's screen."""
