"""Where the nodes, edges and labels of a figure go."""
