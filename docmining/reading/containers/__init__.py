"""Files that hold other files: archives, mailboxes and e-mails."""
