<?xml version="1.0"?>
<!-- <p id="ghost"> -->
<«ref|div» id="«key|till»" class='ghost' title="ghost
ghost">It's "«ref|open»"</div>
<![CDATA[ <a id="«ref|inside»"> <!-- ]]> «ref|after»
