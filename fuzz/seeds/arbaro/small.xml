<?xml version='1.0'?>
<arbaro><species name='small'>
  <param name='Shape' value='2'/>
  <param name='Levels' value='3'/>
  <param name='Scale' value='9'/>
  <param name='BaseSize' value='0.3'/>
  <param name='Ratio' value='0.02'/>
  <param name='Leaves' value='12'/>
  <param name='PruneRatio' value='0.5'/>
  <param name='0SegSplits' value='0.3'/>
  <param name='0CurveRes' value='6'/>
  <param name='1Branches' value='20'/>
  <param name='1Length' value='0.4'/>
  <param name='1DownAngle' value='60'/>
  <param name='2Branches' value='8'/>
</species></arbaro>
