"""Numbered runs of a job, on threads or a cluster, kept so that they can be resumed."""
