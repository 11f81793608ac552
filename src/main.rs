use pulisynth::*;
fn main(){ let c=Control::default(); for a in std::env::args().skip(1){ let t=std::time::Instant::now(); let d=Document::load(&a,&c).unwrap();
 if !a.contains('/') { let v=verify(d.table(),&Class::General.into(),false,&c); println!("{:?} {:?} {} {} {} {} {:?} {:?}",v.evidence,v.counterexamples.first().map(|m|m.to_string()),v.mazes,v.steps,v.reached.len(),v.late_views,v.longest.map(|l|l.0),t.elapsed());
 let t=std::time::Instant::now(); let mut s=Sweep::new(d.table(),Class::General,(5,6),Shard::default()); s.advance(d.table(),&c,|_|()); println!("{s:?} {:?}",t.elapsed());continue}
 println!("{a} {:?} {:?}",score(d.table(),&c).map(|s|s.points),t.elapsed());let t=std::time::Instant::now();
 let r=d.print(Format::Rules,&c).unwrap().0; println!("{} lines {:?}",r.lines().count(),t.elapsed()); std::fs::write(format!("/tmp/{}.rules",a.rsplit('/').next().unwrap()),r).unwrap(); }}
