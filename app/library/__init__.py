"""Books, their pages, outlines and passages, and the files behind them."""
