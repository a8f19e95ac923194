{% macro files(names) %}
{% for name in names %}
      <spirit:file>
        <spirit:name>{{ name }}</spirit:name>
{% if name.endswith(".v") or name.endswith(".sv") %}
        <spirit:fileType>{{ "verilogSource" if name.endswith(".v") else "systemVerilogSource" }}</spirit:fileType>
{% elif name.endswith(".tcl") %}
        <spirit:fileType>tclSource</spirit:fileType>
        <spirit:userFileType>XGUI_VERSION_2</spirit:userFileType>
{% else %}
        <spirit:userFileType>{{ name.rpartition(".")[2] }}</spirit:userFileType>
{% endif %}
{% if name in constraints %}
        <spirit:userFileType>USED_IN_implementation</spirit:userFileType>
{% if name.endswith("_ooc.xdc") %}
        <spirit:userFileType>USED_IN_out_of_context</spirit:userFileType>
{% endif %}
        <spirit:userFileType>USED_IN_synthesis</spirit:userFileType>
{% endif %}
      </spirit:file>
{% endfor %}
{% endmacro %}
{% set xdc = constraints | reject("eq", "constraints/vivado_masked.tcl") | list %}
{% set views = [
  ("xilinx_anylanguagesynthesis", "Synthesis", "synthesis", xdc + rtl),
  ("xilinx_anylanguagebehavioralsimulation", "Simulation", "simulation", rtl),
  ("xilinx_xpgui", "UI Layout", "xgui.ui", ["xgui/kemforge.tcl"]),
  ("xilinx_productguide", "Product Guide", "docs.productguide", ["datasheet.pdf"]),
] %}
<?xml version="1.0" encoding="UTF-8"?>
<spirit:component xmlns:spirit="http://www.spiritconsortium.org/XMLSchema/SPIRIT/1685-2009" xmlns:xilinx="http://www.xilinx.com">
  <spirit:vendor>{{ vendor }}</spirit:vendor>
  <spirit:library>{{ library }}</spirit:library>
  <spirit:name>{{ ip.name }}</spirit:name>
  {# Vivado takes a major and a minor number. #}
  <spirit:version>{{ ip.version.split(".")[:2] | join(".") }}</spirit:version>
  <spirit:busInterfaces>
{% for bus in interfaces %}
    <spirit:busInterface>
      <spirit:name>{{ bus.name }}</spirit:name>
      <spirit:busType spirit:vendor="xilinx.com" spirit:library="{{ bus.library }}" spirit:name="{{ bus.kind }}" spirit:version="1.0"/>
      <spirit:abstractionType spirit:vendor="xilinx.com" spirit:library="{{ bus.library }}" spirit:name="{{ bus.kind }}_rtl" spirit:version="1.0"/>
{% if bus.kind == "aximm" %}
      <spirit:slave><spirit:memoryMapRef spirit:memoryMapRef="{{ bus.name }}"/></spirit:slave>
{% else %}
      <spirit:{{ bus.mode }}/>
{% endif %}
      <spirit:portMaps>
{% for logical, physical in bus.ports.items() %}
        <spirit:portMap>
          <spirit:logicalPort><spirit:name>{{ logical }}</spirit:name></spirit:logicalPort>
          <spirit:physicalPort><spirit:name>{{ physical }}</spirit:name></spirit:physicalPort>
        </spirit:portMap>
{% endfor %}
      </spirit:portMaps>
      <spirit:parameters>
{% for name, value in bus.parameters.items() %}
        <spirit:parameter>
          <spirit:name>{{ name }}</spirit:name>
          <spirit:value spirit:id="BUSIFPARAM_VALUE.{{ bus.name | upper }}.{{ name }}">{{ value }}</spirit:value>
        </spirit:parameter>
{% endfor %}
      </spirit:parameters>
    </spirit:busInterface>
{% endfor %}
  </spirit:busInterfaces>
{% if memory_maps %}
  {{ memory_maps | safe | indent(2) }}
{% endif %}
  <spirit:model>
    <spirit:views>
{% for name, title, use, _ in views %}
      <spirit:view>
        <spirit:name>{{ name }}</spirit:name>
        <spirit:displayName>{{ title }}</spirit:displayName>
        <spirit:envIdentifier>:vivado.xilinx.com:{{ use }}</spirit:envIdentifier>
{% if "anylanguage" in name %}
        <spirit:language>Verilog</spirit:language>
        <spirit:modelName>{{ ip.wrapper.top }}</spirit:modelName>
{% endif %}
        <spirit:fileSetRef><spirit:localName>{{ name }}_view_fileset</spirit:localName></spirit:fileSetRef>
      </spirit:view>
{% endfor %}
    </spirit:views>
    <spirit:ports>
{% for port in ip.ports %}
      <spirit:port>
        <spirit:name>{{ port.name }}</spirit:name>
        <spirit:wire>
          <spirit:direction>{{ port.direction }}</spirit:direction>
{% if port.bits > 1 %}
          <spirit:vector><spirit:left>{{ port.bits - 1 }}</spirit:left><spirit:right>0</spirit:right></spirit:vector>
{% endif %}
          <spirit:wireTypeDefs>
            <spirit:wireTypeDef>
              <spirit:typeName>wire</spirit:typeName>
{% for view in views[:2] %}
              <spirit:viewNameRef>{{ view[0] }}</spirit:viewNameRef>
{% endfor %}
            </spirit:wireTypeDef>
          </spirit:wireTypeDefs>
{% if port.name == "zeroize" %}
          <spirit:driver><spirit:defaultValue>0</spirit:defaultValue></spirit:driver>
{% endif %}
        </spirit:wire>
      </spirit:port>
{% endfor %}
    </spirit:ports>
  </spirit:model>
  <spirit:fileSets>
{% for name, _, _, names in views %}
    <spirit:fileSet>
      <spirit:name>{{ name }}_view_fileset</spirit:name>
{{ files(names) }}    </spirit:fileSet>
{% endfor %}
  </spirit:fileSets>
  <spirit:description>{{ ip.summary }}</spirit:description>
  <spirit:parameters>
    <spirit:parameter>
      <spirit:name>Component_Name</spirit:name>
      <spirit:value spirit:resolve="user" spirit:id="PARAM_VALUE.Component_Name" spirit:order="1">{{ ip.name }}</spirit:value>
    </spirit:parameter>
  </spirit:parameters>
  <spirit:vendorExtensions>
    <xilinx:coreExtensions>
      <xilinx:supportedFamilies>
{% for family in ("artix7", "kintex7", "spartan7", "virtex7", "zynq", "kintexuplus", "zynquplus") %}
        <xilinx:family xilinx:lifeCycle="Pre-Production">{{ family }}</xilinx:family>
{% endfor %}
      </xilinx:supportedFamilies>
      <xilinx:taxonomies><xilinx:taxonomy>/UserIP</xilinx:taxonomy></xilinx:taxonomies>
      <xilinx:displayName>{{ ip.summary }}</xilinx:displayName>
      <xilinx:coreRevision>1</xilinx:coreRevision>
    </xilinx:coreExtensions>
  </spirit:vendorExtensions>
</spirit:component>
