"""The programs that run beside a sandbox: the supervisor and the recorder.

They import nothing from skillscan, and each other only relatively, so this folder can be copied into a container.
"""
