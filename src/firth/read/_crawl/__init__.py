"""The crawler behind `Site`. `_process` starts `_spider` as a child, and only the child imports Scrapy."""
