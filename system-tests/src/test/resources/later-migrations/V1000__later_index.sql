create index partita_later_note on partita_later (note);
