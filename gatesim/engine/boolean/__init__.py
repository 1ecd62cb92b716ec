"""The Boolean program, and how neurons become one."""
