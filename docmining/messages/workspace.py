"""Wordings about the workspace and the web application."""

WORDINGS = {
    # Starting
    "data_folder_taken": "{folder} holds other files. Give --data a new or empty folder.",
    "already_running": "docmining is already running on {folder}. Use the link in its window, or stop it first.",
    "upload_refused": "The files could not be added. {cause}",
    "cannot_listen": "Cannot listen on {host}, port {port} ({cause}). Choose another with --host or --port.",
    "bad_token": "A token needs at least one character, and only letters, digits and - . _ ~ are allowed.",
    "data_folder_failed": "The data folder cannot be written or read ({cause}). Check that its disk has free space.",
    # Requests
    "token_needed": "The access token is missing or wrong. It is in the link that “docmining serve” prints.",
    "wrong_host": "docmining does not answer under this address. Use the link that “docmining serve” prints.",
    "cross_site": "The request came from another site, so nothing was changed. Make the change in docmining itself.",
    "no_such_page": "There is nothing at this address. Check the link.",
    "bad_request": "The request was not understood. Reload the page and try again.",
    "bad_value": "The value given for “{name}” is missing or of the wrong kind.",
    "server_fault": "Something went wrong in docmining. Try again; the window that runs it shows the details.",
    # Collections
    "collection_gone": "This collection does not exist. It may have been deleted.",
    "collection_damaged": "The collection in {folder} is damaged. Restore that folder from a backup, or delete it.",
    "collection_too_new": "A newer docmining saved this collection. Update docmining to open it.",
    "collection_not_upgraded": (
        "An earlier docmining saved this collection. Start docmining again to bring it up to date."
    ),
    "files_in_use": "Another program has one of the collection's files open. Close it and try again.",
    "collection_in_use": "The collection is busy. Wait a moment and try again.",
    "collection_empty": "The collection has no documents. Add some first.",
    "wrong_kind": "This cannot be done with this kind of collection.",
    "query_too_long": "A search may be {most} characters long. Search for a part of the text.",
    "name_needed": "Type a name.",
    # Uploads and jobs
    "nothing_given": "Choose some files, or paste some text or links first.",
    "nothing_readable": "Nothing that you gave could be read. The list of skipped items says why.",
    "upload_too_large": "One upload may hold {files} files and {gigabytes} GB. Send a part now and add the rest later.",
    "upload_closed": "This upload has already ended. Add the files again.",
    "browser_cannot_open": "The browser could not open it. Close any program that holds it, and add it again.",
    "no_sites": "This collection follows no site. Add the link of a feed, a sitemap or a section page first.",
    "table_not_kept": (
        "The file of {name} is no longer kept, so no other column can be read. Upload it as a new collection."
    ),
    "job_gone": "This work has already ended.",
    "job_active": "This work is still going on. Cancel it first.",
    "job_interrupted": "The work was interrupted. Nothing is lost: try again.",
    "job_out_of_memory": "The computer ran out of memory. Close other programs and try again.",
    "job_fault": "The work failed ({cause}). Try again; the window that runs docmining shows the details.",
    "groups_kept": "Groups that you named or filled were kept as they were, since no new group is like them: {count}.",
    "no_tree": "These groups have no tree to cut. Group the collection again with AGNES or DIANA.",
    "source_gone": "The collection that gave these categories has been deleted. Choose other categories.",
    "source_needs_groups": "Categories need a collection with at least two groups. Split a group, or ask for more.",
    # Edits
    "group_gone": "This group no longer exists. It may have been merged, split or emptied.",
    "document_gone": "This document is no longer in the collection.",
    "nothing_selected": "Select at least one document.",
    "title_taken": "Another group is already called “{title}”. Choose another name, or merge the two.",
    "merge_needs_two": "Choose another group to merge with.",
    "bad_number_of_parts": "A group can be split into 2 to {most} parts.",
    "too_small_to_split": "The group has too few different documents to split into {parts}.",
    "not_for_tray": "The ungrouped documents are not a group. Move them to one first.",
    "nothing_follows": "No other document would move. Give some more answers first.",
    "no_subfolders": "The documents did not come in subfolders. Type the names of your groups instead.",
    "edit_gone": "There is nothing to undo. It may have been undone already.",
    "edit_built_on": "A later change builds on this one. Undo the later changes first.",
}
