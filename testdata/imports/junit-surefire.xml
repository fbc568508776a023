<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" version="3.0" name="shop.CartTest" time="1,264.5" tests="2" failures="1">
  <properties>
    <property name="java.version" value="17"/>
  </properties>
  <testcase name="restocks" classname="shop.CartTest" time="1,260">
    <flakyFailure message="&amp#27;[31m late" type="java.lang.AssertionError">
      <stackTrace><![CDATA[at <testcase name="not one" time="9"/>]]></stackTrace>
    </flakyFailure>
  </testcase>
  <testcase name="pays" classname="shop.CartTest" time="4.5">
    <failure type="java.lang.AssertionError"/>
    <rerunFailure type="java.lang.AssertionError"/>
  </testcase>
</testsuite>
