<?xml version="1.0" encoding="utf-8"?>
<testsuites name="pytest tests">
<testsuite name="pytest" errors="1" failures="1" skipped="1" tests="4" time="75.1" timestamp="2025-03-04T10:15:00.250000+01:00" hostname="ci-1">
<testcase classname="tests.test_cart" name="test_adds[a/b]" time="12.500" />
<testcase classname="tests.test_cart" name="test_pays" time="60.250"><failure message="assert 1 &lt; 0">E  assert 1 &lt; 0; got "a, b"</failure></testcase>
<testcase classname="tests.test_cart" name="test_ships" time="0.000"><skipped type="pytest.skip" message="no van" /></testcase>
<testcase classname="tests.test_shop" name="test_pays" time="2.000"><error message="failed on setup">no till</error></testcase>
</testsuite>
</testsuites>
