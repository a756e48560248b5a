"""What the directors decide: who works, who attacks, who waits and who sprints."""
