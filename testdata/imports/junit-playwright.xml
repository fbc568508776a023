<testsuites id="" name="" tests="2" failures="1" skipped="0" errors="0" time="31.5">
<testsuite name="cart.spec.ts" timestamp="2025-03-04T09:15:00.500Z" hostname="chromium" tests="1" time="20.25">
<testcase name="cart › adds" classname="cart.spec.ts" time="20.25">
</testcase>
</testsuite>
<testsuite name="cart.spec.ts" timestamp="2025-03-04T09:15:00.500Z" hostname="firefox" tests="1" failures="1" time="30">
<testcase name="cart › adds" classname="cart.spec.ts" time="30">
<failure message="timed out" type="FAILURE"><![CDATA[ waiting for <button> ]]></failure>
</testcase>
</testsuite>
</testsuites>
