<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.photosum.photosum</id>
  <name>PhotoSum</name>
  <summary>Turn thousands of photos into the hundred worth keeping</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      PhotoSum groups the photos in your folders into trips, events and moments, proposes the best of each, and exports
      the ones that you keep. It repairs the clocks of cameras and cuts out the subjects that photos share.
    </p>
    <p>Your files are never changed, and nothing leaves your computer.</p>
  </description>
  <launchable type="desktop-id">photosum.desktop</launchable>
  <provides>
    <binary>photosum</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
