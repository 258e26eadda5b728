"""The Vietnamese language: old fonts, normalising, word segmentation and word lists."""
