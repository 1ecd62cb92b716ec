"""Where the nodes of a figure go, in either style: layering, ordering, heights, placing."""
